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
    scan/scan_state, scan_job        going through a box, which record_job and check_job do
    scan/scan_wording                what such a job says
    scan/files                       the same from files that are given all at once
    teach_job                        learning a deck
    equipment, operator              opening devices, and the person at the machine
"""
