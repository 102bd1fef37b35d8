"""Work with the cards themselves: dealing boards, recording and checking them, and teaching a deck.

Each is a `job.Job`: something that is shown cards and told things, and answers with a `view.View`. The
console and the terminal only draw views and pass on what is typed, so the two cannot differ. The
`desk.Desk` gives each job's device a thread of its own.

    deal/runs                        a dealing run as it is stored, from which it resumes
    deal/run_job                     what the two ways of dealing share
    deal/guide, guided, machine      dealing by hand (the pure rules, then the job), and by machine
    scan/scans                       recording and checking one scan, and the report of it
    scan/pictures, typed_hands       from a picture or typing to cards
    scan/partial_scan                a board as far as it has been seen
    scan/corrections, worksheet      what a person may change in it, and how that is laid out
    scan/scan_state, box_job         going through a box (the pure state, then the job)
    scan/scan_job                    whose the cards are that come in; record_job and check_job build on it
    scan/camera_steps                from a camera's sightings to pictures
    scan/machine_reader              from the dealing machine to a scan
    scan/scan_scene, scan_wording    what such a job shows and says
    scan/files                       the same from files that are given all at once
    teach_job                        learning a deck
    equipment, operator              opening devices, and the person at the machine
"""
